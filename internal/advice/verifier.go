package advice

var verifierRules = []rule{}
