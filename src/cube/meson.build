subdir('score')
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

library_sources += files(
  'cubepl/environment.c',
  'cubepl/expression.c',
  'cubepl/operators.c',
  'cubepl/pattern.c',
  'cubepl/pattern_cost.c',
  'cubepl/reserved.c',
  'cubepl/run.c',
  'cubepl/scanner.c',
  'cubepl/statement.c',
  'cubepl/variable.c',
  'spec.c',
  'specs/default.c',
)
library_sources += embed.process('specs/profile.spec', 'specs/trace.spec')
subdir('remap')
library_sources += files('check.c', 'matcher.c', 'merge.c', 'merge_system.c', 'merge_trees.c')
