@echo off
rem The launcher for Windows. It follows hook.sh, which gives the reasons.
setlocal
rem The notes are UTF-8. Without its own input, chcp would swallow the hook's.
chcp 65001 <nul >nul 2>&1

rem Only an absolute path counts, which is one that equals its own full form.
set "KH_CACHE="
if defined LOCALAPPDATA for %%D in ("%LOCALAPPDATA%") do if /i "%%~fD"=="%%~D" set "KH_CACHE=%%~D\knowhow"
if defined XDG_CACHE_HOME for %%D in ("%XDG_CACHE_HOME%") do if /i "%%~fD"=="%%~D" set "KH_CACHE=%%~D\knowhow"

set "KH_PROGRAM=%~dp0."
if exist "%~dp0program-%1.txt" set /p KH_PROGRAM=<"%~dp0program-%1.txt"
for %%E in ("%KH_PROGRAM%\..\..") do set "KH_EXTENSIONS=%%~fE"
if not exist "%KH_PROGRAM%\cli.js" for /d %%U in ("%KH_EXTENSIONS%\knowhow.knowhow-*") do if exist "%%~U\dist\cli.js" set "KH_PROGRAM=%%~U\dist"
if not exist "%KH_PROGRAM%\cli.js" exit /b 0

set "KH_NODE=%KNOWHOW_NODE%"
if not exist "%KH_NODE%" if exist "%~dp0node.txt" set /p KH_NODE=<"%~dp0node.txt"
if not exist "%KH_NODE%" if defined KH_CACHE if exist "%KH_CACHE%\editor\node.txt" set /p KH_NODE=<"%KH_CACHE%\editor\node.txt"
rem A bare "node" would be looked for in the workspace first.
if not exist "%KH_NODE%" for %%N in (node.exe) do set "KH_NODE=%%~$PATH:N"

set "ELECTRON_RUN_AS_NODE=1"
if exist "%KH_NODE%" "%KH_NODE%" "%KH_PROGRAM%\cli.js" hook %1
if not exist "%KH_NODE%" echo knowhow: No Node was found. Put Node 20 or later on the PATH, or open VS Code with Knowhow once. 1>&2
exit /b 0
