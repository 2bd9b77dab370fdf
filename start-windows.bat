@echo off
rem Double-click to start the referee. Double-cliquez pour lancer l'arbitre.
setlocal
chcp 65001 >nul
title Sens Dessus Dessous
if not exist "%~dp0run.py" goto not_unzipped

rem "python" may be the Microsoft Store's stand-in, so each candidate is asked for its version.
set "REFEREE_PYTHON="
call :consider py -3.14
call :consider py -3.13
call :consider py -3.12
call :consider py -3.11
call :consider python
call :consider python3
if not defined REFEREE_PYTHON goto no_python

%REFEREE_PYTHON% "%~dp0run.py" %*
set "REFEREE_STATUS=%errorlevel%"
if not "%REFEREE_STATUS%"=="0" pause
exit /b %REFEREE_STATUS%

:consider
if defined REFEREE_PYTHON exit /b
call %* -c "import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12), (3, 13), (3, 14)])" <nul >nul 2>&1
if "%errorlevel%"=="0" set "REFEREE_PYTHON=%*"
exit /b

:not_unzipped
echo Décompressez d'abord tout le dossier : clic droit, « Extraire tout ». Puis relancez ce fichier depuis ce dossier.
echo Unzip the whole folder first: right-click, "Extract All". Then start this file from that folder.
pause
exit /b 1

:no_python
echo L'arbitre a besoin de Python, un programme gratuit, dans une version de 3.11 à 3.14. Je n'en trouve aucune.
echo   1. Ouvrez https://www.python.org/downloads/windows/
echo   2. Choisissez Python 3.14 (pas une version plus récente), puis « Windows installer (64-bit) », et installez-le.
echo   3. Double-cliquez de nouveau sur ce fichier.
echo.
echo The referee needs Python, a free program, in a version from 3.11 to 3.14. None was found.
echo   1. Open https://www.python.org/downloads/windows/
echo   2. Choose Python 3.14 (not a later version), then "Windows installer (64-bit)", and install it.
echo   3. Double-click this file again.
echo.
pause
exit /b 1
