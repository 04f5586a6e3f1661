"""Self-play games stored as Parquet."""
