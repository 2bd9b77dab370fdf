#!/bin/sh
# Double-click to start the referee. Double-cliquez pour lancer l'arbitre.

stop() {
    printf '\n%s\n' "Appuyez sur Entrée pour fermer. Press Return to close."
    read -r _
    exit "$1"
}

script="$(dirname "$0")/run.py"
if [ ! -f "$script" ]; then
    echo "Laissez ce fichier dans le dossier de l'arbitre, à côté de run.py."
    echo "Keep this file in the referee's folder, beside run.py."
    stop 1
fi

# Apple's own python3 is too old, and calling it opens an offer to install the developer tools.
for version in 3.14 3.13 3.12 3.11; do
    for folder in "" "/Library/Frameworks/Python.framework/Versions/$version/bin/" /opt/homebrew/bin/; do
        if "${folder}python$version" -c "" 2>/dev/null; then
            "${folder}python$version" "$script" "$@" || stop $?
            exit 0
        fi
    done
done

cat <<'END'
L'arbitre a besoin de Python, un programme gratuit, dans une version de 3.11 à 3.14. Je n'en trouve aucune.
  1. Ouvrez https://www.python.org/downloads/macos/
  2. Choisissez Python 3.14 (pas une version plus récente), puis « macOS installer », et installez-le.
  3. Double-cliquez de nouveau sur ce fichier.

The referee needs Python, a free program, in a version from 3.11 to 3.14. None was found.
  1. Open https://www.python.org/downloads/macos/
  2. Choose Python 3.14 (not a later version), then "macOS installer", and install it.
  3. Double-click this file again.
END
stop 1
