-- Downloads in slices, and what is known of each artifact.

-- +goose Up
