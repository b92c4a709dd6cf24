$ErrorActionPreference = 'Stop'
Add-Type -Path "$PSScriptRoot/HttpUtility.cs" -CompilerOptions '-optimize+'
[Runner]::Serve()
