namespace Escpipe
{
    using System;
    using System.Runtime.InteropServices;
    using System.Text;

    /// A string that a pipeline cannot convert. The pipeline stays usable.
    sealed class RejectedTextException : FormatException
    {
        public readonly Fault Fault;

        public RejectedTextException(Fault fault, string message) : base(message) { Fault = fault; }
    }

    /// A pipeline from strings to strings, for one thread.
    sealed class TextPipeline : IDisposable
    {
        static readonly Encoding StrictUtf8 = new UTF8Encoding(false, true);

        readonly PipelineHandle handle;
        byte[] input = new byte[1024];
        byte[] output = new byte[4096];

        /// Throws ArgumentException if the library refuses the description.
        public TextPipeline(string description)
        {
            if (description.IndexOf('\0') >= 0) throw new ArgumentException("the pipeline has a NUL");
            var error = new byte[1024];
            handle = Native.escpipe_new_for_text(
                Encoding.UTF8.GetBytes(description + '\0'), error, (UIntPtr)error.Length);
            if (handle.IsInvalid) throw new ArgumentException(Encoding.UTF8.GetString(error).TrimEnd('\0'));
        }

        public string OutputCharset
        {
            get { return Marshal.PtrToStringAnsi(Native.escpipe_output_charset(handle)); }
        }

        public string Run(string text)
        {
            int inputSize = Load(text);
            int size = Filter(inputSize);
            // Most strings do not change, and collecting a copy costs more than the filter.
            if (size == inputSize && OutputIsInput(size)) return text;
            try
            {
                return StrictUtf8.GetString(output, 0, size);
            }
            catch (DecoderFallbackException failure)
            {
                throw new RejectedTextException(
                    Fault.InvalidText, "the result is not UTF-8 at byte " + failure.Index);
            }
        }

        public void Dispose() { handle.Dispose(); }

        /// Puts the text in `input`, and returns its size.
        int Load(string text)
        {
            try
            {
                // One byte more, so that the end of the input has an address.
                int room = StrictUtf8.GetByteCount(text) + 1;
                if (room > input.Length) input = new byte[room];
                return StrictUtf8.GetBytes(text, 0, text.Length, input, 0);
            }
            catch (EncoderFallbackException failure)
            {
                throw new RejectedTextException(
                    Fault.InvalidText, "the string has a lone surrogate at index " + failure.Index);
            }
        }

        /// Filters `input` into `output`, and returns the size of the result.
        int Filter(int inputSize)
        {
            Native.escpipe_reset(handle);
            int read = 0, written = 0;
            while (true)
            {
                if (written == output.Length) GrowOutput();
                UIntPtr consumed, produced;
                Status status = Native.escpipe_step(
                    handle, ref input[read], (UIntPtr)(inputSize - read), out consumed,
                    ref output[written], (UIntPtr)(output.Length - written), out produced, 1);
                read += (int)consumed;
                written += (int)produced;
                if (status == Status.Done) return written;
                if (status == Status.Error)
                {
                    throw new RejectedTextException(
                        Native.escpipe_error_kind(handle), Marshal.PtrToStringAnsi(Native.escpipe_error(handle)));
                }
            }
        }

        bool OutputIsInput(int size)
        {
            for (int index = 0; index < size; ++index)
            {
                if (output[index] != input[index]) return false;
            }
            return true;
        }

        void GrowOutput()
        {
            if (output.Length >= 1 << 30)
            {
                throw new RejectedTextException(Fault.LimitExceeded, "the result is 1 GiB or more");
            }
            Array.Resize(ref output, 2 * output.Length);
        }
    }
}
