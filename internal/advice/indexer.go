package advice

var indexerRules = []rule{}
