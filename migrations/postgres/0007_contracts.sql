-- What the registries of real teams need: upgrades, fees, tokens and neighbours.

-- +goose Up
