# shellcheck shell=bash
# Finds what a machine lacks, and installs only that. The other scripts source it.

missing=()

# need_program PROGRAM PACKAGE
need_program() {
    command -v "$1" >/dev/null || missing+=("$2")
}

# need_library SONAME PACKAGE
need_library() {
    [[ $(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p) == *"$1"* ]] || missing+=("$2")
}

need_toolchain() {
    if ! command -v cargo >/dev/null; then
        echo "Halflight is built with Rust 1.95 or later. Install it from https://rustup.rs and try again." >&2
        exit 1
    fi
    [[ $OSTYPE != linux* ]] || need_program cc build-essential
}

# A software driver serves where the machine has no Vulkan driver at all.
need_adapter() {
    [[ $OSTYPE == linux* ]] || return 0
    need_library libvulkan.so.1 libvulkan1
    local folder
    for folder in /usr/share /usr/local/share /etc; do
        if compgen -G "$folder/vulkan/icd.d/*.json" >/dev/null; then return 0; fi
    done
    [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] || missing+=(mesa-vulkan-drivers)
}

need_x_libraries() {
    [[ $OSTYPE == linux* ]] || return 0
    need_library libX11-xcb.so.1 libx11-xcb1
    need_library libXcursor.so.1 libxcursor1
    need_library libXi.so.6 libxi6
    need_library libxkbcommon-x11.so.0 libxkbcommon-x11-0
}

install_missing() {
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalents of these Debian packages, and try again: ${missing[*]}" >&2
        exit 1
    fi
    echo "Installing what is missing: ${missing[*]}" >&2
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
    missing=()
}
