"""The limits on a PDF, which the scanner enforces and its caller reports."""

MAX_PAGES = 2000
MAX_MEMORY_BYTES = 1_000_000_000
MAX_PAGE_SECONDS = 30
TOO_LARGE = f"unpacks to more than the limit of {MAX_MEMORY_BYTES // 1_000_000} MB"
