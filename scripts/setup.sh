#!/bin/sh
# Installs what is missing on Debian: `setup.sh build` for the compiler, `setup.sh test` for the tests and benchmarks.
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
        process.exit(Object.entries(require("./package.json").devDependencies).some(([n, v]) => installed(n) !== v) ? 1 : 0);
    ' 2>/dev/null
}

need_command cc "gcc libc6-dev"
need_command cmake cmake
case ${1-} in
build) install_missing; exit ;;
test) ;;
*) fail "usage: setup.sh build|test" ;;
esac

need_command c++ g++
need_command clang clang
need_command clang-format clang-format
need_command clang-tidy clang-tidy
need_command pkg-config pkg-config
need_command node nodejs
need_command npm npm
need_command glslangValidator glslang-tools
need_command chromium chromium
if has_command dpkg-query; then
    # Software renderers for WebGPU and OpenGL, and GNU time for peak memory.
    need_packages libvulkan1 libegl-dev libgl-dev libopengl-dev libgles-dev libegl-mesa0 libgl1-mesa-dri time
    install_missing
    [ -f "$(clang --print-runtime-dir)/libclang_rt.asan-$(uname -m).a" ] ||
        need_packages "libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev"
fi
install_missing

[ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] || fail "the tests need Node 20 or later"
has_npm_packages && exit
[ ! -L node_modules ] || fail "node_modules is out of date, but is a link, whose target npm would empty"
npm ci
