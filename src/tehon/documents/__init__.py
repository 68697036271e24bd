"""One Markdown file: its front matter, blocks, sections and links, with exact lines."""
