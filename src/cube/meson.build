library_sources += files(
  'anchor.c',
  'anchor_parser.c',
  'anchor_read.c',
  'anchor_write.c',
  'container.c',
  'dtype.c',
  'index.c',
  'report.c',
  'writer.c',
)
