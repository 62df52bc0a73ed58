import { createConfig } from "ponder";
import { type Address, parseAbi } from "viem";

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

// Ponder starts each URL at 20 requests a second, so one URL would measure only its limiter.
const urlCopies = 64;

export default createConfig({
  database: { kind: "postgres", connectionString: setting("DATABASE_URL") },
  chains: {
    arc: {
      id: Number(setting("CHAIN_ID")),
      rpc: Array<string>(urlCopies).fill(setting("RPC_URL")),
    },
  },
  contracts: {
    Registry: {
      chain: "arc",
      address: setting("REGISTRY") as Address,
      startBlock: 0,
      abi: parseAbi([
        "event DatasetSubmitted(uint256 indexed datasetId, uint256 indexed bountyId, bytes32 dataSha256, string arweaveTxId, address indexed contributor)",
        "event DatasetPaid(uint256 indexed datasetId, address indexed contributor, uint256 amount)",
      ]),
    },
  },
});
