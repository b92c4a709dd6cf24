namespace Escpipe
{
    using System;
    using System.Collections;
    using System.Management.Automation;
    using System.Text;
    using DotNet = System.Web.HttpUtility;

    /// Writes one result for each string, or else an error record.
    [OutputType(typeof(string))]
    public abstract class StringCommand : Cmdlet, IDisposable
    {
        TextPipeline pipeline;
        Func<string, string> convert;

        // As string[], binding would turn null into "", and take longer than the conversion.
        [Parameter(Mandatory = true, Position = 0, ValueFromPipeline = true)]
        [AllowNull, AllowEmptyString, AllowEmptyCollection]
        public PSObject InputObject { get; set; }

        public void Dispose()
        {
            if (pipeline != null) pipeline.Dispose();
        }

        /// The conversion that the parameters ask for. Throws ArgumentException if there is none.
        protected abstract Func<string, string> Prepare();

        protected Func<string, string> Open(string description)
        {
            pipeline = new TextPipeline(description);
            string charset = pipeline.OutputCharset ?? "UTF-8";
            if (charset == "UTF-8") return pipeline.Run;
            throw new ArgumentException(
                "a string cannot hold the " + charset + " that this pipeline writes; the escpipe command can write it to a file");
        }

        /// For a `dotnet` filter, which rejects nothing. But a lone surrogate has no UTF-8 in which to
        /// reach it, so such a string goes to the method that the filter imitates.
        protected Func<string, string> Open(string description, Func<string, string> original)
        {
            Func<string, string> imitation = Open(description);
            return text => HasLoneSurrogate(text) ? original(text) : imitation(text);
        }

        protected override void BeginProcessing()
        {
            try
            {
                convert = Prepare();
            }
            catch (ArgumentException failure)
            {
                ThrowTerminatingError(new ErrorRecord(failure, "InvalidArgument", ErrorCategory.InvalidArgument, null));
            }
        }

        protected override void ProcessRecord()
        {
            IEnumerable values = AsString(InputObject) == null ? LanguagePrimitives.GetEnumerable(InputObject) : null;
            if (values == null) WriteResult(InputObject);
            else foreach (object value in values) WriteResult(value);
        }

        /// Null for any other type. PowerShell's own conversions take longer than the filter.
        static string AsString(object value)
        {
            return (value is PSObject ? ((PSObject)value).BaseObject : value) as string;
        }

        void WriteResult(object value)
        {
            if (value == null) WriteObject(null);
            else WriteConverted(AsString(value) ?? LanguagePrimitives.ConvertTo<string>(value));
        }

        void WriteConverted(string text)
        {
            string result;
            try
            {
                result = convert(text);
            }
            catch (RejectedTextException failure)
            {
                WriteError(new ErrorRecord(failure, failure.Fault.ToString(), ErrorCategory.InvalidData, text));
                return;
            }
            WriteObject(result);
        }

        static bool HasLoneSurrogate(string text)
        {
            for (int index = 0; index < text.Length; ++index)
            {
                if (char.IsSurrogate(text[index]) && !char.IsSurrogatePair(text, index++)) return true;
            }
            return false;
        }
    }

    public abstract class CodecCommand : StringCommand
    {
        [Parameter]
        public SwitchParameter HttpUtility { get; set; }

        protected Func<string, string> OpenCodec(string filter, Func<string, string> original)
        {
            return HttpUtility ? Open(filter + ":dotnet", original) : Open(filter);
        }
    }

    public abstract class UrlCommand : CodecCommand
    {
        [Parameter, ValidateNotNullOrEmpty, AsLabel, ArgumentCompleter(typeof(CharsetCompleter))]
        public string Encoding { get; set; }

        protected Func<string, string> OpenUrlCodec(string filter, Func<string, Encoding, string> original)
        {
            if (!HttpUtility) return Open(Encoding == null ? filter : filter + ":charset=" + Charsets.Checked(Encoding));

            Encoding encoding = Charsets.ForHttpUtility(Encoding ?? "utf-8");
            Func<string, string> inEncoding = text => original(text, encoding);
            // The library has .NET's tables for these three. The rest differ from the web's.
            switch (encoding.CodePage)
            {
                case 65001: return Open(filter + ":dotnet", inEncoding);
                case 932: return Open(filter + ":dotnet,charset=shift_jis", inEncoding);
                case 51932: return Open(filter + ":dotnet,charset=euc-jp", inEncoding);
                default: return inEncoding;
            }
        }
    }

    [Cmdlet(VerbsData.ConvertFrom, "UrlEncoded")]
    public sealed class ConvertFromUrlEncodedCommand : UrlCommand
    {
        protected override Func<string, string> Prepare() { return OpenUrlCodec("url-decode", DotNet.UrlDecode); }
    }

    [Cmdlet(VerbsData.ConvertTo, "UrlEncoded")]
    public sealed class ConvertToUrlEncodedCommand : UrlCommand
    {
        protected override Func<string, string> Prepare() { return OpenUrlCodec("url-encode", DotNet.UrlEncode); }
    }

    [Cmdlet(VerbsData.ConvertFrom, "HtmlEncoded")]
    public sealed class ConvertFromHtmlEncodedCommand : CodecCommand
    {
        protected override Func<string, string> Prepare() { return OpenCodec("html-decode", DotNet.HtmlDecode); }
    }

    [Cmdlet(VerbsData.ConvertTo, "HtmlEncoded")]
    public sealed class ConvertToHtmlEncodedCommand : CodecCommand
    {
        protected override Func<string, string> Prepare() { return OpenCodec("html-encode", DotNet.HtmlEncode); }
    }

    [Cmdlet(VerbsData.Convert, "Escape")]
    public sealed class ConvertEscapeCommand : StringCommand
    {
        [Parameter(Mandatory = true)]
        public string Pipeline { get; set; }

        protected override Func<string, string> Prepare() { return Open(Pipeline); }
    }
}
