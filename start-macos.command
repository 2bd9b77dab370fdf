#!/bin/sh
# Double-click to start the referee. Double-cliquez pour lancer l'arbitre. On Linux: sh start-macos.command

uv_release="${UV_DOWNLOAD_URL:-https://github.com/astral-sh/uv/releases/download/0.13.15}"
install="${REFEREE_INSTALL:-$HOME/.sens-dessus-dessous}"
script="$(dirname "$0")/run.py"

stop() {
    printf '\n%s\n' "Appuyez sur Entrée pour fermer. Press Return to close."
    read -r _
    exit "$1"
}

fail() {
    printf '\n%s\n%s\n' "$1" "$2" >&2
    stop 1
}

# Apple's own python3 is too old, and calling it opens an offer to install the developer tools.
installed_python() {
    for version in 3.14 3.13 3.12 3.11; do
        for folder in "" "/Library/Frameworks/Python.framework/Versions/$version/bin/" /opt/homebrew/bin/; do
            python="${folder}python$version"
            "$python" "$script" --check-python </dev/null >/dev/null 2>&1 && return
        done
    done
    return 1
}

download_python() {
    case "$(uname -sm)" in
    "Darwin arm64") build=uv-aarch64-apple-darwin ;;
    "Linux x86_64" | "Linux aarch64") build="uv-$(uname -m)-unknown-linux-gnu" ;;
    *) fail "L'arbitre ne fonctionne pas sur cet ordinateur ($(uname -sm)). Un Mac doit avoir une puce Apple." \
        "The referee does not run on this computer ($(uname -sm)). A Mac needs Apple silicon." ;;
    esac
    cat >&2 <<END
L'arbitre a besoin de Python, un programme gratuit. Je vais télécharger Python 3.13 et uv, l'outil qui l'installe
(environ 50 Mo, publiés par Astral), puis les bibliothèques et les modèles de l'arbitre.
The referee needs Python, a free program. I will download Python 3.13 and uv, the tool that installs it
(about 50 MB, published by Astral), then the referee's libraries and models.
    -> $install
Appuyez sur Entrée pour continuer, ou fermez la fenêtre. Press Return to go on, or close the window.
END
    read -r _
    mkdir -p "$install/uv" ||
        fail "Impossible d'écrire dans $install." "Cannot write to $install."
    curl --fail --location --progress-bar --output "$install/uv/uv.tar.gz" "$uv_release/$build.tar.gz" &&
        tar -xzf "$install/uv/uv.tar.gz" -C "$install/uv" &&
        "$install/uv/$build/uv" python install 3.13 --reinstall --install-dir "$install/python" --no-bin --no-cache \
            --no-config --system-certs
    status=$?
    rm -rf "$install/uv"
    return $status
}

[ -f "$script" ] || fail "Laissez ce fichier dans le dossier de l'arbitre, à côté de run.py." \
    "Keep this file in the referee's folder, beside run.py."

downloaded_python() {
    for python in "$install"/python/cpython-3.13.*/bin/python3.13; do
        "$python" -c "" 2>/dev/null && return
    done
    return 1
}

downloaded_python || installed_python || { download_python && downloaded_python; } ||
    fail "Python n'a pas pu être téléchargé (voir plus haut). Vérifiez la connexion et la place libre, puis relancez." \
        "Python could not be downloaded (see above). Check the connection and the disk's free space, and start again."
"$python" "$script" "$@" || stop $?
