package advice

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestEveryObstacleHasANextStep(t *testing.T) {
	for _, kind := range lineage.ObstacleKinds {
		if closingSteps[kind] == "" {
			t.Errorf("%s has none", kind)
		}
	}
}
