project('hivelet', 'c', version: '0.3.0', meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'b_staticpic=false'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DHIVELET_VERSION="@0@"'.format(meson.project_version()),
  '-Werror=unused-result', '-Werror=implicit-function-declaration', '-Wshadow', '-Wvla', '-Wmissing-prototypes',
  # Fused multiply-add would change the last digit of answers that Java computes in two steps.
  '-ffp-contract=off', language: 'c')

# Layers, lowest first. Each uses only those before it.
subdir('base')
subdir('parser')
subdir('storage')
subdir('engine')
subdir('server')
subdir('repl')

hivelet = executable('hivelet', 'repl/main.c', dependencies: [repl_dep, server_dep], install: true)

subdir('packaging')
subdir('tests')
