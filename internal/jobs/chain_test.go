package jobs

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestPartsHoldEveryTaskNewestFirstAndSplitNoBlock(t *testing.T) {
	for _, perBlock := range []int{1, 7, partSize + 1} {
		tasks := make([]lineage.ChainTask, maxBatch)
		for i := range tasks {
			tasks[i].NewestBlock = uint64(i / perBlock)
		}
		parts := partsOf(tasks)
		count, below := 0, uint64(maxBatch)
		for _, part := range parts {
			if part[0].NewestBlock >= below || len(part) >= partSize+perBlock {
				t.Errorf("with %d in a block, a part of %d begins at block %d, after %d", perBlock, len(part), part[0].NewestBlock, below)
			}
			count, below = count+len(part), part[len(part)-1].NewestBlock
		}
		if count != maxBatch {
			t.Errorf("with %d in a block, the parts hold %d tasks", perBlock, count)
		}
	}
}
