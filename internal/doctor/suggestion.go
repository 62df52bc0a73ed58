package doctor

import "slices"

// Suggestion is a value for a setting that is wrong or missing. Whoever takes it should diagnose again,
// since a test that failed may have kept later ones from running.
type Suggestion struct {
	// Flag is the setting's name without dashes, such as "max-fee".
	Flag string `json:"flag"`
	// Values replace the setting. There is one, as it would be typed, for each time that the flag is to be given.
	Values []string `json:"values"`
	// Evidence says in a clause what on the chain points to these values.
	Evidence string `json:"evidence"`
}

// suggest records a suggestion beside the observation that explains it. A later one for the same flag replaces it.
func (d *Diagnosis) suggest(flag, evidence string, values ...string) {
	d.Suggestions = slices.DeleteFunc(d.Suggestions, func(s Suggestion) bool { return s.Flag == flag })
	d.Suggestions = append(d.Suggestions, Suggestion{Flag: flag, Values: values, Evidence: evidence})
}
