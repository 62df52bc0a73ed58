import { ponder } from "ponder:registry";
import { datasets } from "ponder:schema";

ponder.on("Registry:DatasetSubmitted", async ({ event, context }): Promise<void> => {
  await context.db.insert(datasets).values({ ...event.args, status: "pending" });
});

ponder.on("Registry:DatasetPaid", async ({ event, context }): Promise<void> => {
  const { datasetId, amount } = event.args;
  await context.db.update(datasets, { datasetId }).set({ amount, status: "paid" });
});
