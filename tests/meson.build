fs = import('fs')
test_env = {'HIVELET': hivelet.full_path(), 'PYTHONDONTWRITEBYTECODE': '1', 'TZ': 'UTC',
  'HIVELET_SANITIZED': get_option('b_sanitize') == 'none' ? '' : '1'}

# The SQL tests must give the same answers however the engine is set.
engine_settings = {
  'default': [],
  'unoptimised': ['hivelet.optimize=false'],
  'one-thread': ['hivelet.threads=1', 'hivelet.batch.rows=3'],
  'tiny-batches': ['hivelet.threads=3', 'hivelet.batch.rows=2', 'hivelet.split.size=64'],
  'spilling': ['hivelet.threads=2', 'hivelet.batch.rows=50', 'hivelet.memory.limit=1k'],
}
foreach name, settings : engine_settings
  args = []
  foreach setting : settings
    args += ['--hiveconf', setting]
  endforeach
  test(name, hivelet, args: args + ['--test', meson.current_source_dir() / 'sql'], env: test_env, suite: 'sql',
    timeout: 1200)
endforeach

# Tests are found by name, so adding one needs only `meson setup --reconfigure`, which scripts/test does.
found = {}
foreach folder, pattern : {'../docs': '*.md', 'system': 'test_*.py', 'fuzz': '*.c', 'unit/base': '*.c',
    'unit/parser': '*.c', 'unit/storage': '*.c', 'unit/engine': '*.c', 'unit/repl': '*.c'}
  found += {folder: run_command('find', folder, '-maxdepth', '1', '-name', pattern, check: false).stdout().split()}
endforeach

test('examples', hivelet, args: ['--test', files(found['../docs'])], env: test_env, suite: 'docs', timeout: 600)

test('lessons', hivelet, args: ['--test', meson.project_source_root() / 'docs/lessons',
  meson.project_source_root() / 'docs/examples'], env: test_env, suite: 'docs')

python = find_program('python3', required: false, disabler: true)
foreach script : found['system']
  test(fs.stem(script), python, args: ['run.py', fs.stem(script)], env: test_env, suite: 'system',
    workdir: meson.current_source_dir() / 'system', depends: hivelet, timeout: 1800)
endforeach

# A unit test links the whole of its layer with only the layers below, so a call that points upward fails to link.
cmocka = dependency('cmocka', required: false, disabler: true)
foreach layer, parts : {'base': [base_lib, base_dep], 'parser': [parser_lib, parser_dep],
    'storage': [storage_lib, storage_dep], 'engine': [engine_lib, engine_dep], 'repl': [repl_lib, repl_dep]}
  foreach source : found['unit' / layer]
    name = layer + '_' + fs.stem(source)
    test(name, executable(name, source, link_whole: parts[0], dependencies: [parts[1], cmocka], build_by_default: false),
      env: test_env, suite: 'unit', timeout: 600)
  endforeach
endforeach

foreach source : found['fuzz']
  name = fs.stem(source)
  if name == 'replay'
    continue
  elif get_option('fuzz')
    executable('fuzz_' + name, source, dependencies: server_dep, link_args: '-fsanitize=fuzzer')
  else
    test(name, executable('fuzz_' + name, source, 'fuzz/replay.c', dependencies: server_dep, build_by_default: false),
      args: meson.current_source_dir() / 'fuzz/seeds' / name / '*', env: test_env, suite: 'seeds', timeout: 600)
  endif
endforeach
