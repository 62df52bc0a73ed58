package arweave

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAConcurrentWriterPassesOnEveryByteInOrder(t *testing.T) {
	for _, size := range []int{0, 1, chunkSize, chunkSize + 1, 3*chunks*chunkSize + 7} {
		want := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(want)
		var got bytes.Buffer
		writer := newConcurrentWriter(&got)
		buffer := make([]byte, bufferSize-3)
		for piece := range slices.Chunk(want, len(buffer)) {
			_, _ = writer.Write(buffer[:copy(buffer, piece)])
		}
		writer.close()
		if !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%d bytes came out as %d others", size, got.Len())
		}
	}
}
