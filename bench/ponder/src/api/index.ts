import { Hono } from "hono";

// Ponder refuses to start without an API; the benchmark reads its table instead.
export default new Hono();
