module Rendler
  # Vagrant prints one of its own errors without a backtrace.
  class Failure < Vagrant::Errors::VagrantError
    def initialize(text)
      super()
      @text = text
    end

    def to_s = @text

    def message = @text
  end
end
