package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"time"
)

// shipped names the checkout's files that go into every archive. It lists no whole folder,
// since operators keep their settings and secrets beside these.
var shipped = []string{
	"README.md", "CHANGELOG.md", "LICENSE", "docs/*.md", "docs/images/dashboard.png",
	"deploy/grafana/dashboard.json", "deploy/postgres/reader.sql", "deploy/prometheus/alerts.yml", "deploy/systemd/arcv-indexer.service",
}

// archiveTime is fixed, so that the same source gives the same checksum.
var archiveTime = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// archive returns a .tar.gz that unpacks into one folder.
func (b build) archive() ([]byte, error) {
	files, err := shippedFiles(os.DirFS(b.root))
	if err != nil {
		return nil, err
	}
	notices, err := b.notices()
	if err != nil {
		return nil, err
	}
	binary, err := b.compile()
	if err != nil {
		return nil, err
	}
	files = append(files, file{"THIRD_PARTY_NOTICES.txt", 0o644, notices}, file{program, 0o755, binary})

	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for _, f := range files {
		header := &tar.Header{Name: path.Join(b.name(), f.name), Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: archiveTime}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.content); err != nil {
			return nil, err
		}
	}
	err = errors.Join(archive.Close(), zipper.Close())
	return packed.Bytes(), err
}

func shippedFiles(root fs.FS) (files []file, err error) {
	for _, pattern := range shipped {
		names, err := fs.Glob(root, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			content, err := fs.ReadFile(root, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, 0o644, content})
		}
	}
	return files, nil
}
