"""What a browser shows of HTML, whether it is a page or stands inside Markdown."""
