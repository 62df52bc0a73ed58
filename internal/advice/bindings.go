package advice

var bindingsRules = []rule{}
