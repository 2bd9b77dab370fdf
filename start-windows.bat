@echo off
rem Double-click to start the referee. Double-cliquez pour lancer l'arbitre.
setlocal
chcp 65001 >nul
title Sens Dessus Dessous
set "REFEREE_SCRIPT=%~dp0run.py"
if not exist "%REFEREE_SCRIPT%" goto not_unzipped
if not defined REFEREE_INSTALL set "REFEREE_INSTALL=%USERPROFILE%\.sens-dessus-dessous"
if not defined UV_DOWNLOAD_URL set "UV_DOWNLOAD_URL=https://github.com/astral-sh/uv/releases/download/0.13.15"
rem Or else asking "py" for a version could install it, unannounced.
set "PYTHON_MANAGER_AUTOMATIC_INSTALL=false"

rem "python" may be the Microsoft Store's stand-in, or an Arm build, so each candidate is asked.
set "REFEREE_PYTHON="
call :find_downloaded
call :consider py -3.14
call :consider py -3.13
call :consider py -3.12
call :consider py -3.11
call :consider python
call :consider python3
if defined REFEREE_PYTHON goto start

echo L'arbitre a besoin de Python, un programme gratuit. Je vais télécharger Python 3.13 et uv, l'outil qui l'installe
echo - environ 50 Mo, publiés par Astral - puis les bibliothèques et les modèles de l'arbitre.
echo The referee needs Python, a free program. I will download Python 3.13 and uv, the tool that installs it
echo - about 50 MB, published by Astral - then the referee's libraries and models.
echo     "%REFEREE_INSTALL%"
echo Appuyez sur une touche pour continuer, ou fermez la fenêtre. Press a key to go on, or close the window.
pause >nul
mkdir "%REFEREE_INSTALL%\uv" 2>nul
if not exist "%REFEREE_INSTALL%\uv" goto no_folder
rem From inside the folder, because curl and tar misread some accents. The x64 builds also run on Arm.
pushd "%REFEREE_INSTALL%\uv"
call :download
popd
rmdir /s /q "%REFEREE_INSTALL%\uv"
call :find_downloaded
if not defined REFEREE_PYTHON goto not_downloaded

:start
%REFEREE_PYTHON% "%REFEREE_SCRIPT%" %*
set "REFEREE_STATUS=%errorlevel%"
if not "%REFEREE_STATUS%"=="0" pause
exit /b %REFEREE_STATUS%

:consider
if defined REFEREE_PYTHON exit /b
rem From inside the folder, because "call" would expand a percent sign in its path again.
pushd "%~dp0"
call %* run.py --check-python <nul >nul 2>&1
if "%errorlevel%"=="0" set "REFEREE_PYTHON=%*"
popd
exit /b

:find_downloaded
if not exist "%REFEREE_INSTALL%\python" exit /b
pushd "%REFEREE_INSTALL%\python"
for /d %%P in (cpython-3.13.*) do if exist %%P\python.exe set REFEREE_PYTHON="%REFEREE_INSTALL%\python\%%P\python.exe"
popd
exit /b

:download
rem Some antivirus programs keep Windows from checking whether a certificate was revoked. The checksum is checked instead.
set "REFEREE_CURL=curl.exe --fail --location --progress-bar --ssl-revoke-best-effort"
%REFEREE_CURL% --output uv.zip "%UV_DOWNLOAD_URL%/uv-x86_64-pc-windows-msvc.zip"
if not "%errorlevel%"=="0" exit /b
%REFEREE_CURL% --output uv.sha256 "%UV_DOWNLOAD_URL%/uv-x86_64-pc-windows-msvc.zip.sha256"
if not "%errorlevel%"=="0" exit /b
set "REFEREE_CHECKSUM=none"
for /f %%H in (uv.sha256) do set "REFEREE_CHECKSUM=%%H"
certutil -hashfile uv.zip SHA256 | findstr /i /c:"%REFEREE_CHECKSUM%" >nul
if not "%errorlevel%"=="0" exit /b
rem Windows' own tar reads a zip. Git's, which may come first on the PATH, does not.
"%SystemRoot%\System32\tar.exe" -xf uv.zip
if not "%errorlevel%"=="0" exit /b
.\uv.exe python install cpython-3.13-windows-x86_64-none --reinstall --install-dir "%REFEREE_INSTALL%\python" --no-bin --no-registry --no-cache --no-config --system-certs
exit /b

:not_unzipped
echo Décompressez d'abord tout le dossier : clic droit, « Extraire tout ». Puis relancez ce fichier depuis ce dossier.
echo Unzip the whole folder first: right-click, "Extract All". Then start this file from that folder.
goto stop

:no_folder
echo Impossible d'écrire dans "%REFEREE_INSTALL%".
echo Cannot write to "%REFEREE_INSTALL%".
goto stop

:not_downloaded
echo Python n'a pas pu être téléchargé, voir plus haut. Vérifiez la connexion et la place libre, puis relancez.
echo Python could not be downloaded, see above. Check the connection and the disk's free space, and start again.

:stop
pause
exit /b 1
