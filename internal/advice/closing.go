package advice

import "github.com/arcv-indexer/arcv-indexer/lineage"

const keepIndexing = "keep `arcv-indexer run` going, or run `arcv-indexer sync`"

var closingSteps = map[lineage.ObstacleKind]string{
	lineage.ObstacleHalted:          "see `arcv-indexer findings`",
	lineage.ObstacleMisfit:          "see `arcv-indexer findings`, and add the new ABI with --abi",
	lineage.ObstacleNotOver:         "ask again once it is over and indexed",
	lineage.ObstacleRewound:         keepIndexing,
	lineage.ObstacleNoEndpoint:      "see `arcv-indexer findings`",
	lineage.ObstacleCatchingUp:      keepIndexing,
	lineage.ObstacleNoLaterBlock:    keepIndexing,
	lineage.ObstacleNotFinal:        "wait for the chain, and " + keepIndexing,
	lineage.ObstacleNotAudited:      keepIndexing + "; if it lasts, `arcv-indexer doctor` says what the nodes lack",
	lineage.ObstacleAuditFinding:    "see `arcv-indexer findings`",
	lineage.ObstaclePaymentsChanged: "leave out --as-of to see them",
	lineage.ObstacleUnplaced:        "add an --rpc that keeps old state and logs, and traces off Arc, then run `arcv-indexer sync`",
}

// ToClose says why a period is open, and what to do about it.
func ToClose(obstacle *lineage.Obstacle) string {
	return obstacle.Detail + "; " + closingSteps[obstacle.Kind]
}
