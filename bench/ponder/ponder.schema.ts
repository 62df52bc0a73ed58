import { onchainTable } from "ponder";

export const datasets = onchainTable("datasets", (t) => ({
  datasetId: t.bigint().primaryKey(),
  bountyId: t.bigint().notNull(),
  contributor: t.hex().notNull(),
  dataSha256: t.hex("data_sha256").notNull(),
  arweaveTxId: t.text().notNull(),
  amount: t.bigint(),
  status: t.text().notNull(),
}));
