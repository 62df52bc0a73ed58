-- Proofs of submissions, and the certificates of validators.

-- +goose Up
