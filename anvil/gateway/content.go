package gateway

import (
	"bytes"
	"io"
	"sort"
)

// content is stored bytes, which need not be in memory.
type content struct {
	io.ReaderAt
	size int64
}

func bytesContent(data []byte) content { return content{bytes.NewReader(data), int64(len(data))} }

func (c content) open() *io.SectionReader { return io.NewSectionReader(c, 0, c.size) }

// joined reads its parts one after another.
type joined struct {
	parts []content
	ends  []int64
}

func join(parts []content) content {
	j, size := joined{parts: parts}, int64(0)
	for _, part := range parts {
		size += part.size
		j.ends = append(j.ends, size)
	}
	return content{j, size}
}

func (j joined) ReadAt(p []byte, offset int64) (int, error) {
	for n := 0; n < len(p); {
		at := offset + int64(n)
		i := sort.Search(len(j.ends), func(i int) bool { return j.ends[i] > at })
		if i == len(j.ends) {
			return n, io.EOF
		}
		want := min(int64(len(p)-n), j.ends[i]-at)
		read, err := j.parts[i].ReadAt(p[n:n+int(want)], at-j.ends[i]+j.parts[i].size)
		if n += read; int64(read) < want {
			return n, err
		}
	}
	return len(p), nil
}

// repeated reads as its bytes over and over.
type repeated []byte

func (r repeated) ReadAt(p []byte, offset int64) (int, error) {
	for n := 0; n < len(p); {
		n += copy(p[n:], r[(offset+int64(n))%int64(len(r)):])
	}
	return len(p), nil
}
