# Each cmdlet against ForEach-Object over HttpUtility, on the lines of a file. Prints a table.
param([Parameter(Mandatory)] [string] $Module, [Parameter(Mandatory)] [string] $Path, [int] $Rounds = 7)
$ErrorActionPreference = 'Stop'
$import = Measure-Command { Import-Module (Convert-Path -LiteralPath $Module) }
$lines = Get-Content -LiteralPath $Path

function Measure-Line([scriptblock] $Work) {
    [GC]::Collect()
    (Measure-Command { $null = @(& $Work) }).TotalMicroseconds / $lines.Count
}

$methods = [ordered]@{
    'ConvertFrom-UrlEncoded'  = { [Web.HttpUtility]::UrlDecode($_) }
    'ConvertTo-UrlEncoded'    = { [Web.HttpUtility]::UrlEncode($_) }
    'ConvertFrom-HtmlEncoded' = { [Web.HttpUtility]::HtmlDecode($_) }
    'ConvertTo-HtmlEncoded'   = { [Web.HttpUtility]::HtmlEncode($_) }
}
"PowerShell $($PSVersionTable.PSVersion), $($lines.Count) lines, best of $Rounds. The import took {0:F1} s.`n" -f $import.TotalSeconds
'| µs a line | Cmdlet | With `-HttpUtility` | `ForEach-Object` | Times as fast |'
'|---|--:|--:|--:|--:|'
foreach ($cmdlet in $methods.Keys) {
    $plain = $dotnet = $loop = [double]::MaxValue
    foreach ($round in 1..$Rounds) {
        $plain = [Math]::Min($plain, (Measure-Line { $lines | & $cmdlet }))
        $dotnet = [Math]::Min($dotnet, (Measure-Line { $lines | & $cmdlet -HttpUtility }))
        $loop = [Math]::Min($loop, (Measure-Line { $lines | ForEach-Object $methods[$cmdlet] }))
    }
    '| `{0}` | {1:F2} | {2:F2} | {3:F2} | {4:F1}, {5:F1} |' -f $cmdlet, $plain, $dotnet, $loop, ($loop / $plain), ($loop / $dotnet)
}
