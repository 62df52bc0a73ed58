package text

import (
	"fmt"
	"strconv"
)

// ParseNumber reads a height, a position or an id in decimal. Databases hold those in 63 bits.
func ParseNumber(digits string) (uint64, error) {
	number, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a whole decimal number below 2^63", digits)
	}
	return number, nil
}
