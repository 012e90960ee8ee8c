command_sources += files('subcommand.c')
command_sources += files('papi_detail.c', 'papi_json.c', 'papi_main.c', 'papi_stream.c',
  'papi_summary.c')
replaced_tools += 'papi_hl_output_writer.py'
command_sources += files('profstats_keys.c', 'profstats_main.c', 'profstats_raw.c')
replaced_tools += 'profstats'
command_sources += files('square_archive.c', 'square_facts.c', 'square_job.c', 'square_main.c',
  'square_merge.c')
replaced_tools += 'square'
command_sources += files('hpcsummary_folder.c', 'hpcsummary_job.c', 'hpcsummary_main.c',
  'hpcsummary_report.c')
replaced_tools += 'hpcsummary'
command_sources += files('cube_score.c')
command_sources += files('combine_main.c', 'combine_merge.c', 'combine_record.c')
replaced_tools += 'combine_output.lua'
command_sources += files('cube_main.c', 'cube_output.c')
command_sources += files('cube_remap.c', 'cube_remap_main.c')
command_sources += files('cube_check.c', 'cube_merge.c')
