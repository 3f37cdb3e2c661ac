#!/bin/sh
# Installs what is missing on Debian: `setup.sh build` for the compiler, `setup.sh wasm` for the npm package's
# WebAssembly, `setup.sh playground` for the page, and `setup.sh test` for the tests and benchmarks.
set -eu
cd "$(dirname "$0")/.."

missing=
has_command() { command -v "$1" >/dev/null; }
has_package() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
need_command() { has_command "$1" || missing="$missing $2"; }
need_packages() { for package; do has_package "$package" || missing="$missing $package"; done; }
fail() { echo "setup: $*" >&2; exit 1; }

install_missing() {
    [ -n "$missing" ] || return 0
    has_command apt-get || fail "install your system's packages for:$missing"
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    echo "setup: installing$missing"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null
    missing=
}

has_npm_packages() {
    node -e '
        const installed = (name) => JSON.parse(fs.readFileSync(`node_modules/${name}/package.json`)).version;
        const { dependencies, devDependencies } = require("./package.json");
        const wanted = Object.entries({ ...dependencies, ...devDependencies });
        process.exit(wanted.every(([name, version]) => installed(name) === version.replace(/^npm:.*@/, "")) ? 0 : 1);
    ' 2>/dev/null
}

need_compiler() {
    need_command cc "gcc libc6-dev"
    need_command cmake cmake
}

# Debian's names for clang's run-time libraries hold its version, so clang comes first.
install_clang() {
    need_command clang clang
    install_missing
    clang_version=$(clang -dumpversion | cut -d. -f1)
}

need_wasm_toolchain() {
    install_clang
    need_command wasm-opt binaryen
    has_command dpkg-query || return 0
    need_packages "lld-$clang_version" wasi-libc "libclang-rt-$clang_version-dev-wasm32"
}

need_node() {
    need_command node nodejs
    need_command npm npm
}

need_test_tools() {
    need_command c++ g++
    need_command clang-format clang-format
    need_command clang-tidy clang-tidy
    need_command llvm-cov llvm
    need_command pkg-config pkg-config
    need_command git git
    need_command script bsdutils
    need_command x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    need_command glslangValidator glslang-tools
    need_command chromium chromium
    has_command dpkg-query || return 0
    # Software renderers for WebGPU and OpenGL, and GNU time for peak memory.
    need_packages libvulkan1 libegl-dev libgl-dev libopengl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri time
    [ -f "$(clang --print-runtime-dir)/libclang_rt.asan-$(uname -m).a" ] || need_packages "libclang-rt-$clang_version-dev"
}

install_npm_packages() {
    node -e 'process.exit(process.features.require_module ? 0 : 1)' || fail "this needs Node 20.19, 22.12 or later"
    has_npm_packages && return
    [ ! -L node_modules ] || fail "node_modules is out of date, but is a link, whose target npm would empty"
    npm ci
}

case ${1-} in
build) need_compiler ;;
wasm) need_wasm_toolchain ;;
playground) need_wasm_toolchain; need_node ;;
test) need_node; need_compiler; need_wasm_toolchain; need_test_tools ;;
*) fail "usage: setup.sh build|wasm|playground|test" ;;
esac
install_missing
case $1 in playground | test) install_npm_packages ;; esac
