package api

func (s *server) routes() {
	s.routeStatus()
	s.routeDatasets()
	s.routeProof()
	s.routeTotals()
	s.routeFindings()
	s.routeChanges()
	s.routeReport()
	s.routeExport()
	s.routeCalls()
	s.routeProbes()
}
