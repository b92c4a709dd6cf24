# Tests the module against the .NET that runs it. The last line of a good run starts with "PASSED".
param(
    # The module's folder.
    [Parameter(Mandatory)] [string] $Module,
    # A file, each line of which is also compared with .NET.
    [string] $Lines,
    # Compare those lines in every charset, and not just the three that the library converts.
    [switch] $EveryCharset
)
Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'
$Module = Convert-Path -LiteralPath $Module
Add-Type -LiteralPath (Join-Path $PSScriptRoot Oracle.cs)
Import-Module $Module

$script:checks = $script:failures = $script:compared = 0
$urlCmdlets = 'ConvertFrom-UrlEncoded', 'ConvertTo-UrlEncoded'
$codecs = $urlCmdlets + 'ConvertFrom-HtmlEncoded', 'ConvertTo-HtmlEncoded'

function Assert-Equal([object[]] $Expected, [scriptblock] $Code, [object[]] $Inputs, [string] $Name = $Code) {
    ++$script:checks
    if ($difference = [Oracle]::Difference(@(& $Code), $Expected, $Inputs)) {
        ++$script:failures
        "FAILED $Name`: $difference"
    }
}

function Assert-Refused([string] $Message, [scriptblock] $Refused) {
    Assert-Equal 'InvalidArgument', $true -Name $Refused {
        try { & $Refused } catch { $_.CategoryInfo.Category; $_.Exception.Message.Contains($Message) }
    }
}

function Assert-LikeDotNet([string] $Cmdlet, [object[]] $Strings, [string] $Label) {
    $options = $Label ? @{ Encoding = $Label } : @{}
    $encoding = $Label ? [Text.Encoding]::GetEncoding($Label) : $null
    $expected = [Oracle]::Results($Cmdlet, $Strings, $encoding)
    Assert-Equal $expected { $Strings | & $Cmdlet -HttpUtility @options } $Strings "$Cmdlet $Label"
    $script:compared += $Strings.Count
}

function Get-Completion([string] $Line) { (TabExpansion2 $Line).CompletionMatches | ForEach-Object CompletionText }

# Binding
Assert-Equal 'A' { ConvertFrom-UrlEncoded '%41' }
Assert-Equal 'A', '', $null, 'B' { ConvertFrom-UrlEncoded '%41', '', $null, '%42' }
Assert-Equal 'A', '', $null, 'B' { '%41', '', $null, '%42' | ConvertFrom-UrlEncoded }
Assert-Equal @('') { ConvertTo-HtmlEncoded '' }
Assert-Equal @($null) { ConvertTo-HtmlEncoded $null }
Assert-Equal @() { ConvertTo-HtmlEncoded @(); @() | ConvertTo-HtmlEncoded }
Assert-Equal '007', '1.5' { ConvertTo-UrlEncoded 007; 1.5 | ConvertTo-UrlEncoded }
Assert-Equal 'a b' { 'x', 'a%20b' | Select-String '%' | ConvertFrom-UrlEncoded }

# The standards' results
Assert-Equal "a+%FF%z`0`n日" { ConvertFrom-UrlEncoded 'a+%FF%z%00%0A%E6%97%A5' }
Assert-Equal '日本/日' { ConvertFrom-UrlEncoded '日本/%93%FA' -Encoding sjis }
Assert-Equal '東京', '東京', '東京' { '%93%8C%8B%9E', '%C5%EC%B5%FE', '%E6%9D%B1%E4%BA%AC' | ConvertFrom-UrlEncoded -Encoding auto }
Assert-Equal '%F0%9F%98%80%20~' { ConvertTo-UrlEncoded '😀 ~' }
Assert-Equal '%80' { ConvertTo-UrlEncoded '€' -Encoding latin1 }
Assert-Equal '%93%FA', '%93%FA', '%93%fa' {
    ConvertTo-UrlEncoded '日' -Encoding 932
    ConvertTo-UrlEncoded '日' -Encoding ([Text.Encoding]::GetEncoding('shift_jis'))
    ConvertTo-UrlEncoded '日' -Encoding ms932 -HttpUtility
}
Assert-Equal '© €' { ConvertFrom-HtmlEncoded '&copy &#128;' }
Assert-Equal '%95%5C' { Convert-Escape '表' -Pipeline 'transcode:to=shift_jis | url-encode' }
Assert-Equal ('%E6%97%A5' * 500000), 'a' { ('日' * 500000), 'a' | ConvertTo-UrlEncoded }
# Nothing of one string is held for the next.
Assert-Equal '%4', '1' { '%4', '1' | ConvertFrom-UrlEncoded }

# -Plus
Assert-Equal 'a b+', '日 a' { ConvertFrom-UrlEncoded 'a+b%2B' -Plus; ConvertFrom-UrlEncoded '%93%FA+a' -Plus -Encoding sjis }
Assert-Equal 'a+b%2B', '%93%FA+a' { ConvertTo-UrlEncoded 'a b+' -Plus; ConvertTo-UrlEncoded '日 a' -Plus -Encoding sjis }
Assert-Equal 'a b' { ConvertFrom-UrlEncoded 'a+b' -Plus -HttpUtility }

# Objects
Assert-Equal 'http://h/%41 b' { [uri]'http://h/%2541%20b' | ConvertFrom-UrlEncoded }
Assert-Equal 'HTTP%3A%2F%2Fh%2F%2541' { ConvertTo-UrlEncoded ([uri]'HTTP://h/%41') }
Assert-Equal (@('A') + @('NotText') * 5) {
    [pscustomobject]@{ Url = 'a' }, @{ Url = 'a' }, [object]::new(), [xml]'<a/>', @(, @(@{})), '%41' |
        ConvertFrom-UrlEncoded -ErrorAction SilentlyContinue -ErrorVariable records
    $records | ForEach-Object { $_.FullyQualifiedErrorId.Split(',')[0] }
}

# -Property
$table = '"Id","Url","Note"', '"%31","/%93%8C%8B%9E?a,b","%41"', '"2","/%E7%AA%93%22",""'
Assert-Equal ($table[0], '"%31","/東京?a,b","%41"', '"2","/窓""",""' + $table) {
    $in, $out = (New-TemporaryFile), (New-TemporaryFile)
    try {
        Set-Content $in $table
        Import-Csv $in -OutVariable rows | ConvertFrom-UrlEncoded -Property Url -Encoding auto | Export-Csv $out
        Get-Content $out
        $rows | ConvertTo-Csv
    }
    finally { Remove-Item $in, $out }
}
Assert-Equal '{"a":"%41","b":["B",null],"c":null,"d":7}', 'Link' {
    $link = [pscustomobject]@{ PSTypeName = 'Link'; a = '%2541'; b = '%42', $null; c = $null; d = 7 }
    $copy = Convert-Escape $link -Pipeline url-decode -Property A, a, b, c
    $copy | ConvertTo-Json -Compress
    $copy.PSTypeNames[0]
}
foreach ($entries in @{ Text = '<'; Other = '<' }, [ordered]@{ Text = '<'; Other = '<' }) {
    Assert-Equal '&lt;', '<', 2, '<' {
        $copy = $entries | ConvertTo-HtmlEncoded -Property text
        $copy.Text, $copy.Other, $copy.Count, $entries.Text
    }
}
Assert-Equal '/A', 'h', '/%41' {
    $start = [Diagnostics.ProcessStartInfo]::new('h', '/%41')
    $copy = $start | ConvertFrom-UrlEncoded -Property Arguments
    $copy.Arguments, $copy.FileName, $start.Arguments
}
Assert-Equal 'A', 'PropertyNotFound', 'MalformedEscape', 'NotText', 2 {
    $objects = @{ Id = 1 }, @{ Id = 2; Url = '%' }, @{ Url = @{} }, @{ Url = '%41' } | ForEach-Object { [pscustomobject]$_ }
    ($objects | Convert-Escape -Pipeline url-decode:strict -Property Url -ErrorAction SilentlyContinue -ErrorVariable records).Url
    $records | ForEach-Object { $_.FullyQualifiedErrorId.Split(',')[0] }
    $records[1].TargetObject.Id
}

# Errors
Assert-Equal 'A', 'B', 'MalformedEscape', 'InvalidData', 'x%', $true {
    '%41', 'x%', '%42' | Convert-Escape -Pipeline url-decode:strict -ErrorAction SilentlyContinue -ErrorVariable records
    $records | ForEach-Object {
        $_.FullyQualifiedErrorId.Split(',')[0]
        $_.CategoryInfo.Category
        $_.TargetObject
        $_.Exception.Message.StartsWith('url-decode: byte 1: ')
    }
}
Assert-Equal 'b', 'the string has a lone surrogate at index 1' {
    "a$([char]0xD800)", 'b' | ConvertTo-HtmlEncoded -ErrorAction SilentlyContinue -ErrorVariable records
    $records.Exception.Message
}
Assert-Refused "did you mean 'url-decode'" { Convert-Escape a -Pipeline url-decod }
Assert-Refused 'NUL' { Convert-Escape a -Pipeline "url-decode`0|html-decode" }
Assert-Refused 'cannot hold the windows-1252' { Convert-Escape 'Ã©' -Pipeline transcode:to=latin1 }
Assert-Refused "did you mean 'sjis'" { ConvertFrom-UrlEncoded a -Encoding sjs }
Assert-Refused "did you mean 'sjis'" { ConvertFrom-UrlEncoded a -Encoding sjs -HttpUtility }
Assert-Refused 'unknown charset' { ConvertFrom-UrlEncoded a -Encoding 'utf-8|html-decode' }
Assert-Refused 'unknown charset' { ConvertTo-UrlEncoded a -Encoding auto }
Assert-Refused 'cannot guess' { ConvertFrom-UrlEncoded a -Encoding auto -HttpUtility }

# Completion
Assert-Equal 'euc-jp', 'euc-kr' { Get-Completion 'ConvertTo-UrlEncoded -Encoding EU' }
Assert-Equal 'auto' { Get-Completion 'ConvertFrom-UrlEncoded -Encoding au' }
Assert-Equal $false { 'auto' -in (Get-Completion 'ConvertTo-UrlEncoded -Encoding ') }
Assert-Equal 'url-decode' { Get-Completion 'Convert-Escape -Pipeline URL-d' }
Assert-Equal "'html-decode:attribute | url-decode'" { Get-Completion "Convert-Escape -Pipeline 'html-decode:attribute | url-d" }
Assert-Equal $true { 'to-utf8' -in (Get-Completion 'Convert-Escape -Pipeline ') }

# The manifest and the help
$cmdlets = Get-Command -Module Escpipe
Assert-Equal ($codecs + 'Convert-Escape' | Sort-Object) { $cmdlets | Where-Object CommandType -EQ Cmdlet | Sort-Object Name }
Assert-Equal 'Escpipe' { (Test-ModuleManifest (Join-Path $Module Escpipe.psd1)).Name }
foreach ($cmdlet in $cmdlets) {
    $help = Get-Help $cmdlet.Name -Full
    $own = $cmdlet.Parameters.Keys | Where-Object { $_ -notin [Management.Automation.Cmdlet]::CommonParameters }
    Assert-Equal ($own | Sort-Object) { $help.parameters.parameter.name | Sort-Object }
    Assert-Equal $true { (Get-Help $cmdlet.Name -Examples | Out-String -Width 200).Contains($help.examples.example[0].code) }
    foreach ($example in $help.examples.example) {
        Assert-Equal $example.remarks[0].Text ([scriptblock]::Create($example.code))
    }
}
Assert-Equal 'A' { Remove-Module Escpipe; Import-Module $Module; ConvertFrom-UrlEncoded '%41' }
Assert-Equal ('日', '日', '日', '日') {
    1..4 | ForEach-Object -Parallel { Import-Module $using:Module; ConvertFrom-UrlEncoded '%E6%97%A5' }
}

# -HttpUtility
$converted = 'utf-8', 'shift_jis', 'euc-jp'
$others = @('latin1', 'ascii') + (Get-Completion 'ConvertTo-UrlEncoded -Encoding ') |
    Where-Object { $_ -notin $converted } | Where-Object { try { [Text.Encoding]::GetEncoding($_) } catch { $false } }
Assert-Equal $true { $others.Count -gt 30 }
$fromFile = @(if ($Lines) { [IO.File]::ReadAllLines((Convert-Path -LiteralPath $Lines)) })
$many = [Oracle]::Awkward(20000) + [Oracle]::Exhaustive() + $fromFile
$few = [Oracle]::Awkward(200) + @(if ($EveryCharset) { $fromFile })
foreach ($cmdlet in $codecs) { Assert-LikeDotNet $cmdlet $many }
foreach ($cmdlet in $urlCmdlets) {
    foreach ($label in $converted) { Assert-LikeDotNet $cmdlet $many $label }
    foreach ($label in $others) { Assert-LikeDotNet $cmdlet $few $label }
}

if ($failures) {
    "$failures of $checks checks failed"
    exit 1
}
"PASSED $checks checks in PowerShell $($PSVersionTable.PSVersion) on $($PSVersionTable.Platform): " +
"$compared results equal .NET's, with $($fromFile.Count) lines from a file and $($converted.Count + $others.Count) charset labels"
