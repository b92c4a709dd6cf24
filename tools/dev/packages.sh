# shellcheck shell=bash
# shellcheck disable=SC2034  # the lists are for the scripts that source this file
# The Debian 12 packages that each job needs, how to get them, and how to build.

build_packages=(
  g++ cmake ninja-build libhwy-dev libboost1.81-dev libboost-program-options1.81-dev libfmt-dev
  libisal-dev libzstd-dev libbrotli-dev libsimdjson-dev libssl-dev liblzma-dev libbz2-dev
  libuchardet-dev libidn2-dev libzip-dev
)
test_packages=(
  "${build_packages[@]}" libgtest-dev libgmock-dev libbenchmark-dev python3 python3-dev make nginx
  nginx-dev gzip zstd xz-utils bzip2 acl curl zlib1g-dev pkg-config cmark-gfm time
)
arm_packages=(cmake ninja-build python3 g++-aarch64-linux-gnu qemu-user)
windows_packages=(
  cmake ninja-build make nasm dpkg-dev python3 googletest libboost1.81-dev libhwy-dev libisal-dev
  libuchardet-dev
)
wine_packages=(wine wine64 unzip bsdutils python3)

is_debian_12() {
  grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release
}

# Prints those of its arguments that dpkg does not have; all of them where there is no dpkg.
missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || echo "$package"
  done
}

# On Debian 12, installs what is missing. Elsewhere the names may differ, so the build has its try.
install_packages() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  if ((${#missing[@]} == 0)) || ! is_debian_12; then return; fi

  echo "Installing with apt-get: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# configure_release TESTS PACKAGE...: configures build/, and on failure names what may be lacking.
configure_release() {
  local tests=$1 log missing
  shift
  if log=$(cmake --preset release -DESCPIPE_BUILD_TESTS="$tests" 2>&1); then return; fi
  echo "$log"
  missing=$(missing_packages "$@" | xargs)
  [[ -z $missing ]] || echo "Install this system's equivalents of these Debian packages: $missing"
  return 1
}

build_preset() {
  cmake --preset "$1" >/dev/null
  cmake --build --preset "$1" --parallel "$(nproc)" -- --quiet -k 0
}
