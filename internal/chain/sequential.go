package chain

// Sequential reports whether the client is deterministic, so that its callers too must make one request at a time.
func (c *Client) Sequential() bool { return c.config.timeless() }
