package advice

var ledgerRules = []rule{}
