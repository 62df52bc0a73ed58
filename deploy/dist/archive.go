package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
)

// shipped are the checkout's files and folders that go into every archive.
var shipped = []string{"README.md", "LICENSE", "docs", "deploy"}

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

// shippedFiles leaves out Go source, and hidden files such as a developer's .env.
func shippedFiles(root fs.FS) (files []file, err error) {
	for _, top := range shipped {
		err := fs.WalkDir(root, top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || path.Ext(name) == ".go" || strings.Contains(name, "/.") {
				return err
			}
			info, err := entry.Info()
			if err != nil {
				return err
			}
			f := file{name: name, mode: 0o644}
			if info.Mode()&0o100 != 0 {
				f.mode = 0o755
			}
			f.content, err = fs.ReadFile(root, name)
			files = append(files, f)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
