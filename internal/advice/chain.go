package advice

var chainRules = []rule{}
