-- The role arcv_reader may read the public views, and nothing beneath them.
-- Run this in the ledger's database after `arcv-indexer migrate`, and again after an upgrade or a restore.
-- It cannot log in. Give each dashboard a login of its own:
--   CREATE ROLE grafana LOGIN PASSWORD '…' IN ROLE arcv_reader;

DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'arcv_reader') THEN
        CREATE ROLE arcv_reader NOLOGIN;
    END IF;
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO arcv_reader', current_database());
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO arcv_reader', current_schema());
END
$$;

GRANT SELECT
ON datasets, final_settlements, bounty_totals, contributor_totals, daily_totals, events, findings, sync_status,
   movements, bounty_escrow, currencies
TO arcv_reader;
