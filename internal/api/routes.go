package api

func (s *server) routes() {
	s.routeStatus()
	s.routeDatasets()
	s.routeTotals()
	s.routeFindings()
	s.routeChanges()
	s.routeReport()
	s.routeExport()
	s.routeProbes()
}
