@echo off
rem The launcher for Windows. It follows hook.sh, which gives the reasons.
setlocal DisableDelayedExpansion
set "KH_HOST=%~1"
set "KH_HERE=%~dp0"

rem Only an absolute path counts, which is one that equals its own full form.
set "KH_CACHE="
if defined LOCALAPPDATA for %%D in ("%LOCALAPPDATA%") do if /i "%%~fD"=="%%~D" set "KH_CACHE=%%~D\knowhow"
if defined XDG_CACHE_HOME for %%D in ("%XDG_CACHE_HOME%") do if /i "%%~fD"=="%%~D" set "KH_CACHE=%%~D\knowhow"

call :read_notes
if not defined KH_PROGRAM goto read_as_utf8
if defined KH_NODE goto run

:read_as_utf8
rem The notes are UTF-8, which matters only for a path that is not ASCII. The console may be the user's, so its code
rem page is put back. A bare "chcp" would be looked for in the workspace first, and would swallow the hook's input.
set "KH_PAGE="
for /f "tokens=2 delims=:." %%P in ('%SystemRoot%\System32\chcp.com ^<nul') do set /a KH_PAGE=%%P
if not defined KH_PAGE goto run
%SystemRoot%\System32\chcp.com 65001 <nul >nul 2>&1
call :read_notes
if not "%KH_PAGE%"=="65001" %SystemRoot%\System32\chcp.com %KH_PAGE% <nul >nul 2>&1

:run
if not defined KH_PROGRAM exit /b 0
if not defined KH_NODE for %%N in (node.exe) do set "KH_NODE=%%~$PATH:N"
set "KH_CAUSE=No Node was found. Put Node 20 or later on the PATH, or open VS Code with Knowhow once."
if not defined KH_NODE goto fail
set "ELECTRON_RUN_AS_NODE=1"
"%KH_NODE%" "%KH_PROGRAM%\cli.js" hook %*
if "%ERRORLEVEL%"=="0" exit /b 0
set "KH_CAUSE=%KH_NODE% exited with %ERRORLEVEL%. It must be Node 20 or later."

:fail
rem Expanded late, an ampersand in a path stays text.
setlocal EnableDelayedExpansion
>&2 echo knowhow: !KH_CAUSE!
if not defined KH_CACHE exit /b 0
if not exist "!KH_CACHE!\logs" mkdir "!KH_CACHE!\logs"
if not exist "!KH_CACHE!\failures" mkdir "!KH_CACHE!\failures"
>>"!KH_CACHE!\logs\hook.log" echo %DATE% %TIME% !KH_HOST!: !KH_CAUSE!
>"!KH_CACHE!\failures\launcher-!KH_HOST!" echo !KH_CAUSE!
exit /b 0

rem Sets KH_NODE and KH_PROGRAM, each only to something that exists.
:read_notes
set "KH_NODE=%KNOWHOW_NODE%"
if defined KH_NODE if not exist "%KH_NODE%" set "KH_NODE="
set "KH_NOTE=%KH_HERE%node.txt"
if not defined KH_NODE call :read_note KH_NODE
if defined KH_NODE if not exist "%KH_NODE%" set "KH_NODE="
set "KH_NOTE=%KH_CACHE%\editor\node.txt"
if not defined KH_NODE if defined KH_CACHE call :read_note KH_NODE
if defined KH_NODE if not exist "%KH_NODE%" set "KH_NODE="

set "KH_PROGRAM=%KH_HERE%."
set "KH_NOTE=%KH_HERE%program-%KH_HOST%.txt"
call :read_note KH_PROGRAM
if exist "%KH_PROGRAM%\cli.js" exit /b
for %%E in ("%KH_PROGRAM%\..\..") do set "KH_EXTENSIONS=%%~fE"
set "KH_PROGRAM="
set "KH_LATEST="
pushd "%KH_EXTENSIONS%" 2>nul
for /d %%U in (knowhow.knowhow-*) do if exist "%KH_EXTENSIONS%\%%U\dist\cli.js" call :keep_if_later "%%U"
popd
exit /b

rem Sets the given variable to what the file KH_NOTE says, if there is one.
:read_note
if not exist "%KH_NOTE%" exit /b
for /f "usebackq delims=" %%L in ("%KH_NOTE%") do set "%1=%%L"
rem Usually only the user's name is not ASCII, and a variable gives that without a change of code page.
for /f "usebackq tokens=1-3* delims=\" %%A in ("%KH_NOTE%") do if /i "%%B"=="Users" if not exist "%%A\%%B\%%C" set "%1=%USERPROFILE%\%%D"
exit /b

rem Takes the name of a folder, such as knowhow.knowhow-0.10.0. With its numbers padded, a version compares as text.
:keep_if_later
for /f "tokens=3-5 delims=-." %%A in ("%~1") do (
  set "KH_MAJOR=000000000%%A"
  set "KH_MINOR=000000000%%B"
  set "KH_PATCH=000000000%%C"
)
set "KH_VERSION=%KH_MAJOR:~-10%%KH_MINOR:~-10%%KH_PATCH:~-10%"
if "v%KH_VERSION%" leq "v%KH_LATEST%" exit /b
set "KH_LATEST=%KH_VERSION%"
set "KH_PROGRAM=%KH_EXTENSIONS%\%~1\dist"
exit /b
