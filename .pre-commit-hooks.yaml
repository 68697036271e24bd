- id: tehon
  name: tehon
  description: Stop a commit that brings a new blocker or major into a Markdown document.
  entry: tehon grade --force-exclude
  args: [--since=HEAD, --fail-on=needs-work]
  language: python
  files: (?i)\.(md|markdown|mdx)$
  # Each process would learn the repository's norms anew.
  require_serial: true
