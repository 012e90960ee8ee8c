library_sources += files('page.c')

# page.c lists these too, in the order in which a page holds them.
library_sources += embed.process(
  'page.html',
  'page.css',
  'elements.js',
  'units.js',
  'page.js',
)
