#!/bin/sh
# Installs what is missing on Debian: `setup.sh build` for the compiler, `setup.sh wasm` for the npm package's
# WebAssembly, `setup.sh playground` for the page, and `setup.sh test` for the tests and benchmarks.
set -eu
cd "$(dirname "$0")/.."

# A Node that this script installs for the project alone. The Makefile looks there too.
own_node=$PWD/.cache/node
PATH=$own_node/bin:$PATH

missing=
has_command() { command -v "$1" >/dev/null; }
has_package() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
need_command() { has_command "$1" || missing="$missing $2"; }
need_packages() { for package; do has_package "$package" || missing="$missing $package"; done; }
fail() { echo "setup: $*" >&2; exit 1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; return; fi
    has_command sudo || fail "there is no sudo here, so run this as root first: $*"
    sudo "$@"
}

install_missing() {
    [ -n "$missing" ] || return 0
    has_command apt-get || fail "install your system's packages for:$missing"
    echo "setup: installing$missing"
    as_root sh -c "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends$missing" >/dev/null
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
    need_command make make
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

has_new_node() { node -e 'process.exit(process.features.require_module ? 0 : 1)' 2>/dev/null; }

# Debian 13 has one, and Debian 12 has Node 18.
apt_has_new_node() {
    has_command apt-get || return 1
    apt-cache show nodejs >/dev/null 2>&1 || as_root apt-get update -qq
    offered=$(LC_ALL=C apt-cache policy nodejs | sed -n 's/^ *Candidate: \([0-9]\)/\1/p')
    dpkg --compare-versions "$offered" ge 20.19
}

install_node() {
    if ! has_new_node && apt_has_new_node; then
        missing="$missing nodejs"
        install_missing
    fi
    if ! has_new_node && has_command micromamba; then
        echo "setup: installing Node from conda-forge into $own_node"
        micromamba create -qy -p "$own_node" --override-channels -c conda-forge 'nodejs>=20.19,<21' >/dev/null
        hash -r
    fi
    has_new_node || fail "this needs Node 20.19, 22.12 or later, which this system's packages do not give.
Install it from https://nodejs.org/en/download, or install micromamba for this script to use, and run this again.
\`make demo\` needs no Node."
    need_command npm npm
}

need_test_tools() {
    need_command gcc gcc
    need_command c++ g++
    need_command clang-format clang-format
    need_command clang-tidy clang-tidy
    need_command llvm-cov llvm
    need_command pkg-config pkg-config
    need_command git git
    need_command script bsdutils
    need_command setarch util-linux
    need_command x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    need_command glslangValidator glslang-tools
    need_command chromium chromium
    has_command dpkg-query || return 0
    # Software renderers for WebGPU and OpenGL, GNU time for peak memory, and Unicode's tables.
    need_packages libvulkan1 libegl-dev libgl-dev libopengl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri time perl
    [ -f "$(clang --print-runtime-dir)/libclang_rt.asan-$(uname -m).a" ] || need_packages "libclang-rt-$clang_version-dev"
}

install_npm_packages() {
    has_npm_packages && return
    [ ! -L node_modules ] || fail "node_modules is out of date, but is a link, whose target npm would empty"
    echo "setup: installing the npm packages and compiling the WebAssembly, which takes a few minutes"
    npm ci
}

case ${1-} in
build) need_compiler ;;
wasm) need_wasm_toolchain ;;
playground) install_node; need_wasm_toolchain ;;
test) install_node; need_compiler; need_wasm_toolchain; need_test_tools ;;
*) fail "usage: setup.sh build|wasm|playground|test" ;;
esac
install_missing
case $1 in playground | test) install_npm_packages ;; esac
