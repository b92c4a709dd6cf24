# Compiles the cmdlets with the C# compiler that comes with PowerShell, so that neither building nor
# using the module needs an SDK. They are in C# 5, the last that Windows PowerShell compiles.
$ErrorActionPreference = 'Stop'

# A process cannot unload a type, so a later import finds them there.
if (-not ('Escpipe.StringCommand' -as [type])) {
    $onWindows = [Environment]::OSVersion.Platform -eq 'Win32NT'
    $library = Join-Path $PSScriptRoot $(if ($onWindows) { 'escpipe.dll' } else { 'libescpipe.so.0' })
    if (-not (Test-Path -LiteralPath $library)) { throw "Escpipe cannot find its library, $library" }

    # DllImport takes only a constant.
    $sources = @('namespace Escpipe { static class Library { public const string Path = @"' +
        $library.Replace('"', '""') + '"; } }')
    $sources += [IO.Directory]::GetFiles($PSScriptRoot, '*.cs') | ForEach-Object { [IO.File]::ReadAllText($_) }
    $options = if ($PSEdition -eq 'Core') { @{ CompilerOptions = '-langversion:5', '-optimize+' } }
    else { @{ ReferencedAssemblies = 'System.Web' } }
    Add-Type -TypeDefinition ($sources -join "`n") @options
}
Import-Module -Assembly ([Escpipe.StringCommand].Assembly)
